/** One running instance: Kafka Streams and the background duties around it. */
@NullMarked
package dev.weir.service.engine;

import org.jspecify.annotations.NullMarked;
