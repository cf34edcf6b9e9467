package dev.weir.page.runtime;

import dev.weir.page.site.secret.SecretSearch;
import dev.weir.recipe.value.Page;
import dev.weir.stage.job.outgoing.OutgoingRecord;

/** Callbacks for metrics, which any thread may call. By default they do nothing. */
public interface Meters {
  Meters NONE = new Meters() {};

  default void fetched(long nanos) {}

  /** A whole page has been queried. Nothing that is said about it may repeat the secrets. */
  default void extracted(Page page, byte[] body, SecretSearch secrets, long nanos) {}

  /** A page has left the browser, ready or not. */
  default void rendered(long nanos) {}

  /** An optional action has found no target on its page. */
  default void actionSkipped(String name) {}

  /** The browser has died, and is started again. */
  default void browserRestarted() {}

  default void retried() {}

  /** A site's login form has been sent. */
  default void loginSent() {}

  /** A request through a proxy of a pool has failed, and the proxy rests. */
  default void proxyFailed() {}

  default void sent(OutgoingRecord record) {}
}
