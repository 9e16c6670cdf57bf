/**
 * What a client and a server say to each other when appends are handed over. The records travel as
 * JSON under their components' names, so those are part of the protocol.
 */
@NullMarked
package dev.mooring.internal.handover;

import org.jspecify.annotations.NullMarked;
