/** Recognises the pages that a site sends in place of its content: challenges and errors. */
@NullMarked
package dev.weir.document.notice;

import org.jspecify.annotations.NullMarked;
