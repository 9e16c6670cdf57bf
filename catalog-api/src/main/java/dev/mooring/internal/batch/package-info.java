/** Internal: the stored form of a job's batches and positions, and of handed-over appends' ids. */
@NullMarked
package dev.mooring.internal.batch;

import org.jspecify.annotations.NullMarked;
