package dev.mooring.internal.move;

/** A table or view, by its name. */
record Item(Kind kind, TableIdentifier name) {}
