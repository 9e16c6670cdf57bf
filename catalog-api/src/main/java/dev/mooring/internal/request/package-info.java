/** Internal: commits in the form of Iceberg's REST protocol, for a server. */
@NullMarked
package dev.mooring.internal.request;

import org.jspecify.annotations.NullMarked;
