/** Makes the request for a further page: from a link, a form, a template or a page parameter. */
@NullMarked
package dev.weir.recipe.link;

import org.jspecify.annotations.NullMarked;
