/** Says what a secret is, finds one that a site repeats, and takes it out of a text. */
@NullMarked
package dev.weir.page.site.secret;

import org.jspecify.annotations.NullMarked;
