/** Tracks what a job of many pages still waits for, and turns its parts into results. */
@NullMarked
package dev.weir.crawl;

import org.jspecify.annotations.NullMarked;
