package dev.weir.page.cache;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.fetch.body.ResponseBody;
import dev.weir.fetch.http.Response;
import dev.weir.page.site.Site;
import dev.weir.page.site.secret.Redaction;
import dev.weir.page.site.secret.Secret;
import dev.weir.page.site.secret.SecretSearch;
import dev.weir.url.CanonicalUrl;
import dev.weir.url.Url;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.netpreserve.jwarc.MessageVersion;
import org.netpreserve.jwarc.WarcResponse;
import org.netpreserve.jwarc.WarcTruncationReason;
import org.netpreserve.jwarc.WarcWriter;

/** A response on its way into a {@link DiskStore}, which takes none that repeats a secret. */
final class WarcCapture implements PendingEntry {
  private final DiskStore cache;
  private final CacheKey key;
  private final Response response;
  private final Site site;
  private final List<Secret> secrets;
  private final boolean hidCookies;
  private final Instant received = Instant.now().truncatedTo(ChronoUnit.MILLIS);
  private final StoredHead head;
  private final boolean withBody;
  private final String headText;
  private final Spool spool;
  private boolean begun;
  private @Nullable PageReading reading;

  WarcCapture(
      DiskStore cache,
      CacheKey key,
      Response response,
      Site site,
      List<Secret> secrets,
      boolean hidCookies) {
    this.hidCookies = hidCookies;
    this.cache = cache;
    this.key = key;
    this.response = response;
    this.site = site;
    this.secrets = secrets;
    head = new StoredHead(response.status(), response.headers());
    withBody = CacheRules.needsBody(response);
    headText = head.text(withBody);
    spool = new Spool(cache.folder);
    if (withBody && !response.body().complete()) {
      response.body().copyAsRead(this::add);
    }
  }

  @Override
  public void copyBody() {
    if (withBody && response.body().complete()) {
      response.body().copyNow(this::add);
    }
  }

  private void add(byte[] bytes, int offset, int count) {
    if (!begun) {
      begun = true;
      spool.add(headText.getBytes(ISO_8859_1), 0, headText.length());
    }
    spool.add(bytes, offset, count);
  }

  @Override
  public void wasRead(PageReading now) {
    reading = now;
  }

  @Override
  public void keep(boolean offlineOnly) {
    keepLastGood();
    Path path = cache.folder.path(key.hash());
    try {
      if (!mayBeStored() || !store(offlineOnly)) {
        cache.folder.delete(path);
      }
    } catch (IOException | RuntimeException e) {
      cache.folder.trouble(path, e);
      cache.folder.delete(path);
    }
  }

  private void keepLastGood() {
    LastGoodCopy copy = new LastGoodCopy(cache, key, response.request());
    CacheSettings.LastGood rule = cache.settings.lastGood();
    if (reading == null && response.redirect() == null) {
      return;
    } else if (rule == CacheSettings.LastGood.KEEP) {
      copy.keep();
    } else if (reading == null || rule == CacheSettings.LastGood.KEEP_IF_FIRST) {
      copy.keepIfFirst();
    } else if (reading.hasGap()) {
      copy.keepIfBetterThan(reading);
    }
  }

  private boolean mayBeStored() {
    return CacheRules.mayStore(response) && !search(false).isIn(headText) && !handsOutCredential();
  }

  private boolean handsOutCredential() {
    Response.Redirect redirect = response.redirect();
    return redirect != null && TokenNames.areIn(redirect.target());
  }

  /** Any visitor's cookies may stand in a page, but not in its headers or in its URL. */
  private SecretSearch search(boolean forBody) {
    List<Secret> all = new ArrayList<>(secrets);
    all.addAll(TokenNames.valuesOf(response.request(), site.login(), forBody));
    if (!forBody) {
      all.addAll(Secret.inCookies("cookie", response.cookies()));
    }
    return new SecretSearch(all);
  }

  private boolean store(boolean offlineOnly) throws IOException {
    SecretSearch credentials = search(true);
    add(new byte[0], 0, 0);
    WarcResponse record = spool.into(describe(offlineOnly));
    Path partial = cache.folder.newPartial();
    try {
      try (WarcWriter writer =
          new WarcWriter(
              FileChannel.open(partial, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE))) {
        writer.write(record);
      }
      if (withBody && !credentials.isEmpty()) {
        try (ResponseBody body = cache.bodyOf(partial, response.request())) {
          if (credentials.isIn(body.stream())) {
            return false;
          }
        }
      }
      cache.folder.put(partial, cache.folder.path(key.hash()));
      return true;
    } finally {
      cache.folder.delete(partial);
    }
  }

  private WarcResponse.Builder describe(boolean offlineOnly) {
    Url target = Objects.requireNonNull(Url.parse(key.target()));
    WarcResponse.Builder record =
        new WarcResponse.Builder(
                CanonicalUrl.withoutSession(Redaction.of(target, search(false))).toString())
            .version(MessageVersion.WARC_1_1)
            .date(received)
            .addHeader(WarcEntry.FORMAT, CacheFolder.FORMAT)
            .addHeader(WarcEntry.KEY, key.hash())
            .addHeader(WarcEntry.KEYED_BY_ROUTE, "true")
            .addHeader(WarcEntry.HEAD_LENGTH, Integer.toString(headText.length()));
    if (withBody) {
      response.body().codings().forEach(coding -> record.addHeader(WarcEntry.CODING, coding));
    } else {
      record.truncated(WarcTruncationReason.UNSPECIFIED);
    }
    cache
        .standIns
        .ofLines(response.url(), response.headers().getAll("Set-Cookie"))
        .forEach(line -> record.addHeader(WarcEntry.STAND_IN, line));
    if (head.lists("Vary", "referer")) {
      record.addHeader(WarcEntry.REFERRER, key.variant());
    }
    // The next pages may need the real cookie or token, which only the site can give again.
    // A login's cookies are no part of the key, so it cannot tell such variants apart.
    boolean bySession = site.login() != null && head.lists("Vary", "cookie");
    if (offlineOnly || hidCookies || bySession || head.withholds()) {
      record.addHeader(WarcEntry.OFFLINE_ONLY, "true");
    }
    if (reading != null && reading.rendered() && !reading.filled().isEmpty()) {
      record.addHeader(WarcEntry.FILLED, String.join(" ", reading.filled()));
    }
    cache.allowed.forEach(network -> record.addHeader(WarcEntry.ALLOWED, network));
    if (response.request().trusted()) {
      record.addHeader(WarcEntry.UNGUARDED, "true");
    }
    return record;
  }

  @Override
  public void close() {
    spool.close();
  }
}
