package dev.weir.recipe.extract;

import dev.weir.document.Match;
import dev.weir.document.PageBody;
import dev.weir.document.notice.Challenge;
import dev.weir.document.notice.ErrorPage;
import dev.weir.document.notice.StylesheetFingerprint;
import dev.weir.document.text.PageFormat;
import dev.weir.event.Fault;
import dev.weir.event.Flag;
import dev.weir.event.Reason;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.query.QueryNode;
import dev.weir.recipe.select.PageContext;
import dev.weir.recipe.value.Page;
import dev.weir.recipe.value.Paging;
import dev.weir.url.Url;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fails soft errors: the pages that a site sends with a good status in place of what was asked for.
 * Unlike {@link BlockedIf}, it needs no help from the query. It fails a page by throwing a {@link
 * Fault}.
 */
final class SoftErrors {
  /** Files that are never text. */
  private static final String BINARY =
      "pdf|zip|gz|tgz|bz2|xz|zst|7z|rar|tar|jar|apk|exe|msi|dmg|iso|deb|rpm|whl|epub|docx|xlsx|pptx?"
          + "|od[tsp]|parquet|jpe?g|png|gif|webp|avif|bmp|tiff?|ico|mp[34]|m4a|wav|ogg|flac|webm|mov"
          + "|avi|mkv|woff2?|ttf";

  private static final Pattern FILE_NAME =
      Pattern.compile(
          "(?i)\\.(?:(" + BINARY + ")|csv|tsv|json|xml|svg|txt|rtf|ics|xls|doc)[\"']?$");
  private static final Pattern BINARY_TYPE =
      Pattern.compile("(?i)\\s*(image/(?!svg)|audio/|video/|application/(pdf|zip|gzip)).*");

  /** Sites of any language name these pages in English. */
  private static final Pattern NOTICE_PATH =
      Pattern.compile(
          "(?i)(?<![a-z])(log[-_]?[io]n|sign[-_]?in|o?auth|sso|maintenance|unavailable|blocked|captcha|challenge|50[023])(?![a-z\\d])");

  private SoftErrors() {}

  /** The query has asked for the page of an error status, or has {@code accept: [200]} alone. */
  private static boolean areWanted(Query query, Page page) {
    return query.accept().contains(page.status())
        && (page.status() / 100 != 2 || query.accept().size() == 1);
  }

  /** Runs the query, and fails a page that turns out not to be the real one. */
  static void run(Query query, PageBody body, PageContext context, Consumer<Found> out) {
    Page page = context.page();
    Evaluation evaluation = new Evaluation(query.root(), context, QueryObserver.NONE);
    if (areWanted(query, page)) {
      evaluation.run(new Match.Whole(body), out);
      return;
    } else if (page.file() != null) {
      checkFile(page, body);
    }
    try {
      evaluation.run(new Match.Whole(body), out);
    } catch (Fault fault) {
      if (fault.reason() == Reason.BAD_DOCUMENT) {
        checkChallenge(page, body, false); // Such as HTML where JSON should be.
      }
      throw fault;
    }
    if (evaluation.hasMatched()) {
      checkChallenge(page, body, true);
    } else if (page.file() == null && query.readsBody() && !failsItsList(query, page)) {
      checkChallenge(page, body, false);
      checkListEnd(query, page, body);
    }
  }

  /** Its failed check fails the whole list, which a challenge would only leave with a problem. */
  private static boolean failsItsList(Query query, Page page) {
    Paging paging = page.link().paging();
    return paging != null
        && paging.required()
        && paging.kind() != Paging.Kind.COUNT
        && !query.each();
  }

  /** Fails a captcha, or a vendor's check for robots. */
  static void checkChallenge(Page page, PageBody body, boolean matched) {
    boolean html = matched ? body.format() == PageFormat.HTML : body.looksLike() == PageFormat.HTML;
    String what = html && !page.link().url().isFile() ? Challenge.in(body, matched) : null;
    if (what != null) {
      throw new Fault(
          Reason.CHALLENGE,
          "the site has answered with %s in place of the page; try a longer %s"
              .formatted(what, Flag.DELAY));
    }
  }

  /** A page with no match ends a list that is paged by a parameter, unless it shows trouble. */
  private static void checkListEnd(Query query, Page page, PageBody body) {
    Paging paging = page.link().paging();
    String trouble =
        paging != null && paging.byParameter() && query.root().required() != QueryNode.Required.NO
            ? whyNoEnd(page, paging, body)
            : null;
    if (trouble != null) {
      throw new Fault(
          Reason.CHECK_FAILED,
          "is cut short: this page of the list %s. If the list may end so, add required: false"
              .formatted(trouble));
    }
  }

  private static @Nullable String whyNoEnd(Page page, Paging paging, PageBody body) {
    Url asked = page.link().url();
    ErrorPage error = ErrorPage.in(body);
    if (!paging.isOnSite(page.finalUrl())) {
      return "redirects to another site";
    } else if (error != null && error.absent()) {
      return null;
    } else if (error != null && !repeats(asked, error.words())) {
      return "says '" + error.words() + "'";
    } else if (isNotice(page.finalUrl()) && !isNotice(asked)) {
      return "redirects to a login or a notice";
    }
    return StylesheetFingerprint.isLackingIn(body, paging.theme())
        ? "is a notice that looks nothing like the page before"
        : null;
  }

  /** A page of search results repeats the words that were searched for. */
  private static boolean repeats(Url asked, String words) {
    return Objects.toString(asked.http().query(), "").toLowerCase(Locale.ROOT).contains(words);
  }

  private static boolean isNotice(Url url) {
    return NOTICE_PATH.matcher(url.http().encodedPath()).find();
  }

  /** Fails a download that is a page, where a file of another kind was asked for. */
  private static void checkFile(Page page, PageBody body) {
    PageFormat look = body.looksLike();
    if (look == PageFormat.BINARY || page.link().url().isFile()) {
      return;
    }
    checkChallenge(page, body, false);
    String instead = whyNoFile(page, body, look);
    if (instead != null) {
      throw new Fault(
          Reason.BAD_RESPONSE,
          "the site has answered with %s in place of the file; to save it anyway, add accept: [%d]"
              .formatted(instead, page.status()));
    }
  }

  private static @Nullable String whyNoFile(Page page, PageBody body, PageFormat look) {
    String type = Objects.toString(page.contentType(), "");
    Matcher name = nameAsked(page);
    boolean binary = (name != null && name.group(1) != null) || BINARY_TYPE.matcher(type).matches();
    boolean calledHtml = PageFormat.of(type, new byte[0]) == PageFormat.HTML;
    boolean markup = look == PageFormat.HTML && body.text().stripLeading().startsWith("<");
    // Scripts call their CSV text/html, and spreadsheets are often exported as HTML tables.
    if (binary ? markup || calledHtml : name != null && markup && calledHtml) {
      return "an HTML page";
    } else if (binary && (look == PageFormat.JSON || body.size() == 0)) {
      return body.size() == 0 ? "an empty body" : "JSON";
    }
    ErrorPage error = binary || look == PageFormat.HTML ? ErrorPage.alone(body) : null;
    return error == null || isCrawled(page) ? null : "an error, '" + error.words() + "',";
  }

  /**
   * The file name that the link, its redirect or the response gives; null if it may be a page's.
   */
  private static @Nullable Matcher nameAsked(Page page) {
    Stream<String> inUrls =
        isCrawled(page)
            ? Stream.empty()
            : Stream.of(page.link().url(), page.finalUrl()).flatMap(SoftErrors::names);
    return Stream.concat(page.headers().apply("Content-Disposition").stream(), inUrls)
        .map(FILE_NAME::matcher)
        .filter(Matcher::find)
        .findFirst()
        .orElse(null);
  }

  /** A crawl saves whatever a site has, and a wiki's page may well be called File:Lamp.jpg. */
  private static boolean isCrawled(Page page) {
    Paging paging = page.link().paging();
    return paging != null && paging.kind() == Paging.Kind.LINK;
  }

  private static Stream<String> names(Url url) {
    String query = Objects.toString(url.http().query(), "");
    return Stream.concat(Stream.of(url.http().encodedPath()), Stream.of(query.split("&")));
  }
}
