/** Internal: which history a table keeps, and for how long. */
@NullMarked
package dev.mooring.internal.retention;

import org.jspecify.annotations.NullMarked;
