/** The settings of each site, as {@code --sites} gives them, with their secrets filled in. */
@NullMarked
package dev.weir.page.site;

import org.jspecify.annotations.NullMarked;
