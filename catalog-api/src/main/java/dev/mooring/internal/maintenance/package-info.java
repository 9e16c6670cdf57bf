/** Internal: the work that keeps a table small, beside its writers or on request. */
@NullMarked
package dev.mooring.internal.maintenance;

import org.jspecify.annotations.NullMarked;
