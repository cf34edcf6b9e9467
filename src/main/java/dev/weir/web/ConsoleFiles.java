package dev.weir.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.input.source.FileSource;
import dev.weir.stage.store.JobKeys;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.io.ByteArrayInputStream;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.jsoup.Jsoup;

/** Serves the console's own files, which hold no data and so need no token. */
final class ConsoleFiles {
  private static final String FOLDER = "/dev/weir/web/console/";
  private static final Pattern OWN =
      Pattern.compile("/console/((?:[a-z-]+/)?[a-z-]+\\.(?:js|css|html|svg))");
  private static final String FRAME = FOLDER + "editor/.*html";

  /** By the name under /lib/, the place within its WebJar. */
  private static final Map<String, String> LIBRARIES =
      Map.of(
          "/lib/preact.js", webJar("preact", "dist/preact.module.js"),
          "/lib/hooks.js", webJar("preact", "hooks/dist/hooks.module.js"),
          "/lib/uplot.js", webJar("uplot", "dist/uPlot.esm.js"),
          "/lib/uplot.css", webJar("uplot", "dist/uPlot.min.css"));

  private static final Map<String, String> TYPES =
      Map.of(
          "js", "text/javascript", "css", "text/css", "html", "text/html", "svg", "image/svg+xml");

  /** A scraped page is drawn into a frame with this policy, so nothing in it can run or load. */
  private static final String FRAME_POLICY =
      "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none';"
          + " form-action 'none'; frame-ancestors 'self'; sandbox allow-same-origin";

  private final Map<String, Buffer> known = new HashMap<>();
  private final String policy =
      "default-src 'none'; script-src 'self' '%s'; style-src 'self'; img-src 'self' data:; connect-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
          .formatted(importMapHash());

  private static String webJar(String name, String file) {
    Properties pom = new Properties();
    String path = "/META-INF/maven/org.webjars.npm/" + name + "/pom.properties";
    Uncheck.run(() -> pom.load(new ByteArrayInputStream(IOUtils.resourceToByteArray(path))));
    return "/META-INF/resources/webjars/%s/%s/%s".formatted(name, pom.getProperty("version"), file);
  }

  /** Browsers take an import map only from within the page. */
  private static String importMapHash() {
    String page = Uncheck.get(() -> IOUtils.resourceToString(FOLDER + "index.html", UTF_8));
    String map = Jsoup.parse(page).expectFirst("script[type=importmap]").data();
    return "sha256-"
        + Base64.getEncoder().encodeToString(JobKeys.sha256().digest(map.getBytes(UTF_8)));
  }

  /** Returns false if the request is for none of them. For the event loop. */
  boolean serve(HttpServerRequest request) {
    String path = Objects.requireNonNullElse(request.path(), "");
    Matcher own = OWN.matcher(path);
    String resource =
        path.equals("/")
            ? FOLDER + "index.html"
            : own.matches() ? FOLDER + own.group(1) : LIBRARIES.get(path);
    if (resource == null
        || !request.method().equals(HttpMethod.GET)
        || ConsoleFiles.class.getResource(resource) == null) {
      return false;
    }
    request
        .response()
        .putHeader("Content-Type", TYPES.get(FileSource.extension(resource)) + "; charset=utf-8")
        .putHeader("Content-Security-Policy", resource.matches(FRAME) ? FRAME_POLICY : policy)
        .putHeader("Referrer-Policy", "no-referrer")
        .end(
            known.computeIfAbsent(
                resource,
                name -> Buffer.buffer(Uncheck.get(() -> IOUtils.resourceToByteArray(name)))));
    return true;
  }
}
