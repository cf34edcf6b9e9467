package dev.weir.fetch;

import io.netty.channel.EventLoop;
import java.util.Set;

/** One event loop and the state that only its thread touches. A host always uses the same lane. */
record Lane(EventLoop loop, Names names, Pool pool, Set<Exchange> open) {}
