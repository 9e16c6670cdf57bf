/** Writes rows to tables, and packs small files: start at {@link dev.mooring.ingest.RowWriter}. */
@NullMarked
package dev.mooring.ingest;

import org.jspecify.annotations.NullMarked;
