/** Makes one HTTP/1.1 request, or opens one local file, with no redirect, retry or pacing. */
@NullMarked
package dev.weir.fetch.http;

import org.jspecify.annotations.NullMarked;
