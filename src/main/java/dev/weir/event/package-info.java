/** What users send and receive, as immutable records, and its JSON. */
@NullMarked
package dev.weir.event;

import org.jspecify.annotations.NullMarked;
