/** Creates a deployment's topics, and checks those that exist. */
@NullMarked
package dev.weir.service.topics;

import org.jspecify.annotations.NullMarked;
