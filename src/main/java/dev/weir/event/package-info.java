/**
 * The event that users send, checked and typed, and what all layers share for reading it: JSON,
 * units, and faults with a message for the user.
 */
@NullMarked
package dev.weir.event;

import org.jspecify.annotations.NullMarked;
