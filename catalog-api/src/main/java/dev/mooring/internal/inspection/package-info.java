/** Internal: looks for what is wrong with a catalog or a table. */
@NullMarked
package dev.mooring.internal.inspection;

import org.jspecify.annotations.NullMarked;
