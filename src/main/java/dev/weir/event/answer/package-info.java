/** The records that users receive: results, failures and closing records. */
@NullMarked
package dev.weir.event.answer;

import org.jspecify.annotations.NullMarked;
