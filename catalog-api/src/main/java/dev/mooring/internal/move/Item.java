package dev.mooring.internal.move;

import dev.mooring.spi.Kind;
import org.apache.iceberg.catalog.TableIdentifier;

/** A table or view, by its name. */
record Item(Kind kind, TableIdentifier name) {}
