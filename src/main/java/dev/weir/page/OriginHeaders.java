package dev.weir.page;

import dev.weir.event.Request;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import dev.weir.job.Job;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/**
 * Adds the user's headers and timeout. Headers go only to the origin that the event named, whether
 * they come from the command line, the event or the recipe.
 *
 * @param defaults those of {@code --header}, which are never stored
 */
record OriginHeaders(Map<String, String> defaults) implements Interceptor {
  @Override
  public CompletableFuture<Response> intercept(FetchRequest request, Chain chain) {
    Job.Lineage lineage = chain.page().task().job().lineage();
    Request own = request.request();
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    if (request.url().origin().equals(lineage.origin())) {
      headers.putAll(lineage.ownOrigin() ? defaults : Map.of());
      headers.putAll(lineage.request().headers());
      headers.putAll(own.headers());
      if (!own.hasBody()) {
        headers.remove("Content-Type");
      }
    }
    Duration timeout = own.timeout() != null ? own.timeout() : lineage.request().timeout();
    return chain.proceed(
        request.with(
            new Request(own.method(), headers, own.body(), own.json(), own.form(), timeout),
            request.trusted()));
  }
}
