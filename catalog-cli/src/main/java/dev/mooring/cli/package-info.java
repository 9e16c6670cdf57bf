/**
 * The {@code mooring} command. Its commands, options and exit codes are public; its classes are
 * not.
 */
@NullMarked
package dev.mooring.cli;

import org.jspecify.annotations.NullMarked;
