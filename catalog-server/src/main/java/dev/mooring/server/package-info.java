/** A server for Iceberg's REST protocol, over any backend. */
@NullMarked
package dev.mooring.server;

import org.jspecify.annotations.NullMarked;
