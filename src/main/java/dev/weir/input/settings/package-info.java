/** Reads recipes, the sites file and Kafka's properties files. */
@NullMarked
package dev.weir.input.settings;

import org.jspecify.annotations.NullMarked;
