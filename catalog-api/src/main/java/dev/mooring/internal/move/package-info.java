/**
 * Internal: moves namespaces, tables and views from one catalog to another, beside their writers.
 */
@NullMarked
package dev.mooring.internal.move;

import org.jspecify.annotations.NullMarked;
