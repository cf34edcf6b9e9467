/** The crawl stage: tracks what a job of many pages waits for, and assembles its results. */
@NullMarked
package dev.weir.stage.crawl;

import org.jspecify.annotations.NullMarked;
