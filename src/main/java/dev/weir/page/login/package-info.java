/** Logs in to sites, and passes up only the pages that were loaded while logged in. */
@NullMarked
package dev.weir.page.login;

import org.jspecify.annotations.NullMarked;
