package dev.weir.document.notice;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.document.PageBody;
import dev.weir.document.text.ByteSearch;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * Recognises a page that only asks its visitor to prove being human. Many ordinary pages load a
 * captcha too, so that alone is not enough: the page must say little else, and the captcha must not
 * belong to a form for comments, a login or the like.
 */
public final class Challenge {
  /** A larger page is looked at only if the query has found nothing, and its words say so. */
  private static final int SMALL = 32 * 1024;

  private static final int HEAD = 2048;
  private static final int LONGEST_TITLE = 80;
  private static final ByteSearch TITLE_TAG = new ByteSearch("<title>", '<', '>');
  private static final ByteSearch CAPTCHA_WORD = new ByteSearch("captcha", 'p', 'h');
  private static final ByteSearch TURNSTILE_WORD = new ByteSearch("turnstile", 'u', 'l');
  private static final Pattern BOTS = Pattern.compile("\\b((ro)?bot|human)\\b");

  /**
   * What only a vendor's own page holds. The scripts that they add to ordinary pages are not here.
   */
  private static final Map<String, String> VENDORS =
      new TreeMap<>(
          Map.ofEntries(
              Map.entry("_cf_chl_opt", "Cloudflare"),
              Map.entry("cf-browser-verification", "Cloudflare"),
              Map.entry("captcha-delivery.com/c.js", "DataDome"),
              Map.entry("captcha-delivery.com/i.js", "DataDome"),
              Map.entry("captcha-delivery.com/captcha", "DataDome"),
              Map.entry("captcha.px-cdn.net", "HUMAN"),
              Map.entry("Incapsula incident ID", "Imperva"),
              Map.entry("sec-if-cpt-container", "Akamai"),
              Map.entry("/_sec/cp_challenge/", "Akamai"),
              Map.entry("window.gokuProps", "AWS WAF"),
              Map.entry("/errors/validateCaptcha", "Amazon"),
              Map.entry("anubis_challenge", "Anubis"),
              Map.entry("sucuri_cloudproxy_js", "Sucuri"),
              Map.entry("/.well-known/sgcaptcha/", "SiteGround"),
              Map.entry("/.well-known/ddos-guard/js-challenge", "DDoS-Guard")));

  private static final List<ByteSearch> HINTS =
      Stream.concat(
              VENDORS.keySet().stream(), Stream.of("human", "a robot", "a bot", "your browser"))
          .map(word -> new ByteSearch(word, word.charAt(0), word.charAt(word.length() - 2)))
          .toList();

  private static final Pattern ASKS =
      Pattern.compile(
          "(verify|verifying|confirm|prove|sure|check)( that)? you('re| are) (a |an? actual |a real )?(human|person)"
              + "|you('re| are) not a (ro)?bot|are you (a )?(human|robot|bot)\\b|robot or human"
              + "|(unusual|automated|suspicious) (traffic|requests|activity) (from|on)"
              + "|checking (your browser|if the site connection)|complete the (security check|captcha)");

  /** These tell only as the start of a title or a heading. */
  private static final Pattern TITLES =
      Pattern.compile(
          "^(just a moment|one more step|attention required|pardon our interruption|client challenge"
              + "|(re|h)?captcha|(vercel )?security (check|checkpoint|verification)|verification required"
              + "|(human|bot|robot) (verification|check)|access to this page has been denied)\\s*($|[.…!|:-])");

  private static final Pattern WIDGET =
      Pattern.compile(
          "(^|\\s)(g-recaptcha|h-captcha|cf-turnstile|frc-captcha|smart-captcha|geetest_holder)($|\\s)");
  private static final Pattern WIDGET_ID =
      Pattern.compile("(?i)\\w{0,2}-?(captcha|turnstile)([-_](box|container|widget))?");
  private static final Pattern CAPTCHA =
      Pattern.compile("(?i)captcha|turnstile|challenges\\.cloudflare\\.com|arkoselabs");

  /** How a page's own script puts a widget in place. */
  private static final Pattern DRAWN =
      Pattern.compile("(grecaptcha|hcaptcha|turnstile)\\.render\\(");

  private Challenge() {}

  /**
   * What the page is, such as "a captcha"; null if it is no challenge.
   *
   * @param matched the query has found something on it, so that more proof is needed
   */
  public static @Nullable String in(PageBody page, boolean matched) {
    if (matched && page.size() > SMALL) {
      return null;
    }
    byte[] bytes = page.bytes();
    boolean named = CAPTCHA_WORD.isIn(bytes) || TURNSTILE_WORD.isIn(bytes);
    // Only a page whose bytes raise a suspicion is worth parsing in full.
    if (!named
        && !isTitledSo(bytes)
        && (matched || page.size() > SMALL || HINTS.stream().noneMatch(hint -> hint.isIn(bytes)))) {
      return null;
    }
    Notice notice = Notice.of(page.wholeHtml());
    if (notice == null) {
      return null;
    }
    String source = new String(bytes, ISO_8859_1);
    boolean quotesCode =
        notice.elements().stream().anyMatch(one -> one.normalName().matches("pre|code"));
    for (Map.Entry<String, String> vendor : VENDORS.entrySet()) {
      if (source.contains(vendor.getKey()) && !quotesCode) {
        return "a challenge of " + vendor.getValue();
      }
    }
    boolean headed = notice.isHeaded(TITLES) || notice.isHeaded(ASKS);
    boolean asks = headed || ASKS.matcher(notice.text()).find();
    boolean alone =
        notice.elements().stream()
                .filter(Challenge::isWidget)
                .findFirst()
                .filter(Challenge::standsAlone)
                .isPresent()
            || (named
                && DRAWN.matcher(source).find()
                && page.wholeHtml().stream().noneMatch(Challenge::isOtherField));
    if (alone && (asks || !matched)) {
      return "a captcha";
    } else if (matched || (notice.hasMenu() && !hasTest(page, notice))) {
      return null; // Words alone may be those of a short article on the subject.
    }
    return named && asks ? "a captcha" : headed ? "a check for robots" : null;
  }

  private static boolean hasTest(PageBody page, Notice notice) {
    return notice.elements().stream().anyMatch(one -> one.attr("method").equalsIgnoreCase("post"))
        || page.wholeHtml().select("script[src], iframe[src]").stream()
            .anyMatch(one -> CAPTCHA.matcher(one.attr("src")).find());
  }

  private static boolean isTitledSo(byte[] page) {
    int tag = TITLE_TAG.lastBefore(page, Math.min(page.length, HEAD));
    if (tag < 0) {
      return false;
    }
    int start = tag + "<title>".length();
    String title =
        new String(page, start, Math.min(LONGEST_TITLE, page.length - start), ISO_8859_1)
            .split("<", 2)[0]
            .strip()
            .toLowerCase(Locale.ROOT);
    return TITLES.matcher(title).lookingAt()
        || ((title.contains("bot") || title.contains("human")) && BOTS.matcher(title).find());
  }

  /** An invisible captcha, or one that is bound to a button outside a form, asks nothing. */
  private static boolean isWidget(Element element) {
    if (element.nameIs("iframe") || element.nameIs("img")) {
      String source = element.attr("src");
      return CAPTCHA.matcher(source).find()
          && !source.matches(".*(invisible|/aframe|/bframe).*")
          && (element.nameIs("iframe") || element.closest("form") != null);
    }
    return (!element.normalName().matches("button|input") || element.closest("form") != null)
        && !(element.attributesSize() > 0 && element.attributes().html().contains("invisible"))
        && (WIDGET.matcher(element.className()).find()
            || (element.hasAttr("data-sitekey") && WIDGET_ID.matcher(element.id()).matches())
            || element.id().equals("px-captcha")
            || element.nameIs("altcha-widget"));
  }

  /**
   * Whether there is nothing else to fill in beside it. A picture needs one field for its answer.
   */
  private static boolean standsAlone(Element widget) {
    Element form = widget.closest("form");
    if (form == null) {
      // A script may send fields that are in no form. The page's own search box is further away.
      form = widget;
      for (Element outer : widget.parents().stream().limit(2).toList()) {
        form = outer.normalName().matches("body|html|main") ? form : outer;
      }
    }
    List<Element> fields = form.stream().filter(Challenge::isOtherField).limit(2).toList();
    return fields.isEmpty()
        || (widget.nameIs("img")
            && fields.size() == 1
            && fields.get(0).nameIs("input")
            && !fields.get(0).attributes().html().matches("(?is).*(mail|search).*"));
  }

  private static boolean isOtherField(Element element) {
    return element.normalName().matches("input|textarea|select")
        && !element.attr("type").matches("(?i)hidden|submit|button|image|reset")
        && !CAPTCHA.matcher(element.attr("name") + element.id()).find();
  }
}
