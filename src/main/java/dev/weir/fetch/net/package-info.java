/** What lies below HTTP: DNS, the address guard, sockets, proxies and TLS. */
@NullMarked
package dev.weir.fetch.net;

import org.jspecify.annotations.NullMarked;
