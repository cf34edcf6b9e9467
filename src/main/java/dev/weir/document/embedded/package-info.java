/**
 * The data that HTML pages carry for machines: schema.org items, and the state of web frameworks.
 */
@NullMarked
package dev.weir.document.embedded;

import org.jspecify.annotations.NullMarked;
