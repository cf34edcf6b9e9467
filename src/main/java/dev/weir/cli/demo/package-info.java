/** The example site that the demo and the example recipes crawl. */
@NullMarked
package dev.weir.cli.demo;

import org.jspecify.annotations.NullMarked;
