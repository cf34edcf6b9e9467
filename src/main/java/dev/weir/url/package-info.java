/** URLs, hosts and origins, as a browser reads them. */
@NullMarked
package dev.weir.url;

import org.jspecify.annotations.NullMarked;
