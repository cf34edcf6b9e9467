/** XPath 3.1 by Saxon, on jsoup's nodes, with limits on its time and reach. */
@NullMarked
package dev.weir.recipe.select.xpath;

import org.jspecify.annotations.NullMarked;
