/** Internal: the stored form of a job's batches and positions. */
@NullMarked
package dev.mooring.internal.batch;

import org.jspecify.annotations.NullMarked;
