/** Sets what a query gave before beside the page as it is now, record by record. */
@NullMarked
package dev.weir.learn.history;

import org.jspecify.annotations.NullMarked;
