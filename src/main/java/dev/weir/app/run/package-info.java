/** The uses that scrape the user's own input and then end: run and try. */
@NullMarked
package dev.weir.app.run;

import org.jspecify.annotations.NullMarked;
