/** Wires the engine from the settings: on Kafka as an instance, or in memory as a dry run. */
@NullMarked
package dev.weir.app.engine;

import org.jspecify.annotations.NullMarked;
