package dev.weir.page.browser.traffic;

import dev.weir.url.CanonicalUrl;
import dev.weir.url.Url;
import java.util.Set;

/**
 * The best-known services for analytics, advertising and error reports. Many networks block them,
 * and their snippets often wait for them just as a page waits for its data.
 */
final class Trackers {
  private static final Set<String> DOMAINS =
      Set.of(
          """
          2mdn.net addthis.com adnxs.com adobedtm.com adsafeprotected.com adsrvr.org
          amazon-adsystem.com amplitude.com casalemedia.com chartbeat.com chartbeat.net clarity.ms
          cloudflareinsights.com crazyegg.com criteo.com criteo.net crwdcntrl.net demdex.net
          doubleclick.net doubleverify.com facebook.net fullstory.com google-analytics.com
          googleadservices.com googlesyndication.com googletagmanager.com googletagservices.com
          heapanalytics.com hotjar.com hotjar.io hs-analytics.net imrworldwide.com indexww.com
          krxd.net mgid.com mixpanel.com moatads.com mouseflow.com mxpnl.com newrelic.com
          nr-data.net omtrdc.net openx.net outbrain.com parsely.com plausible.io pubmatic.com
          quantserve.com rlcdn.com rubiconproject.com scorecardresearch.com segment.com segment.io
          sentry-cdn.com sentry.io sharethis.com statcounter.com taboola.com tiqcdn.com
          """
              .strip()
              .split("\\s+", -1));

  private Trackers() {}

  static boolean include(Url url) {
    return DOMAINS.contains(CanonicalUrl.domain(url));
  }
}
