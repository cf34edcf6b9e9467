package dev.weir.document.notice;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.document.PageBody;
import dev.weir.document.text.PageFormat;
import dev.weir.event.Fault;
import dev.weir.event.Reason;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An error that a site has sent with a good status, as HTML, as JSON or as a line of text.
 *
 * @param words the phrase that shows it. The rest of what the site says could echo a secret
 * @param absent it says that there is no such thing, as the page after a list's last may
 */
public record ErrorPage(String words, boolean absent) {
  private static final int LONGEST_MESSAGE = 300;
  private static final int LARGEST_JSON = 16 * 1024;

  private static final Pattern TROUBLE =
      Pattern.compile(
          "(internal|server|database|fatal|unexpected|application) error|error (has )?occurred"
              + "|error establishing|something went wrong|bad gateway|gateway time-?out"
              + "|(temporarily|service|currently) unavailable|try again (later|in )|back (soon|shortly)"
              + "|be right back|technical (difficulties|problems)|connection refused"
              + "|(down for|closed for|offline for|under|undergoing|scheduled) maintenance|maintenance mode"
              + "|too many (requests|connections)|rate.?limit|(quota|limit) exceeded|throttled"
              + "|access (is )?denied|(request|been) (was )?(blocked|rejected)"
              + "|(session|token|link) (has )?expired"
              + "|^(\\d{3} )?(error|maintenance|forbidden|unauthorized)( \\d{3})?\\s*($|[.!|:-])"
              // "Under maintenance" in the other large languages of the web.
              + "|wartungs(arbeiten|modus)|maintenance en cours|przerwa techniczna|prace (serwisowe|techniczne)"
              + "|(^|(sit[eo]|sitio|web|est|está|estamos|siamo|actuellement|is) )"
              + "(en maintenance|en mantenimiento|in manutenzione|em manutenção|in onderhoud)"
              + "|технические работы|технічні роботи|bakım çalışması|bakımda|dalam pemeliharaan|đang bảo trì"
              + "|メンテナンス中|[维維][护護]中|系[统統](繁忙|[维維][护護])|점검 ?중|(تحت|قيد) الصيانة|ปิดปรับปรุง");
  private static final Pattern ABSENCE =
      Pattern.compile(
          "(not|can't|couldn't|cannot) (be )?found|(not|doesn't) exist|^(error )?404\\b|no longer available"
              + "|out of (range|bounds)|(invalid|last|no such) page|end of (the )?(list|results)"
              + "|\\bno (more|results|data|records|items)\\b|\\bnothing\\b");

  private static final Pattern BAD_STATUS =
      Pattern.compile("(?i)error|fail(ed|ure)?|40[138]|429|50[0234]");

  /** Null if the page says no such thing. Ask only about one on which nothing was found. */
  public static @Nullable ErrorPage in(PageBody page) {
    return switch (page.looksLike()) {
      case HTML -> inHtml(page);
      case JSON -> page.size() > LARGEST_JSON ? null : inJson(page);
      case TEXT, XML ->
          page.size() > LONGEST_MESSAGE
              ? null
              : among(List.of(Notice.plain(page.text().replaceAll("<[^>]*>", " "))));
      case CSV, XLSX, PDF, BINARY -> null;
    };
  }

  /** As {@link #in}, for a page that may be the right one, and so must say little but the error. */
  public static @Nullable ErrorPage alone(PageBody page) {
    Notice notice = page.looksLike() == PageFormat.HTML ? Notice.of(page.wholeHtml()) : null;
    return notice != null && notice.text().length() > LONGEST_MESSAGE ? null : in(page);
  }

  private static @Nullable ErrorPage inHtml(PageBody page) {
    Notice notice = Notice.of(page.wholeHtml());
    if (notice == null) {
      return null;
    }
    Stream<String> all = Stream.of(notice.text()).filter(text -> text.length() <= LONGEST_MESSAGE);
    return among(Stream.concat(notice.headings().stream(), all).toList());
  }

  private static @Nullable ErrorPage inJson(PageBody page) {
    JsonNode json;
    try {
      json = page.as(PageFormat.JSON).json();
    } catch (Fault fault) {
      if (fault.reason() != Reason.BAD_DOCUMENT) {
        throw fault;
      }
      return null;
    }
    ErrorPage known =
        among(
            Stream.of("error", "errors", "message", "detail", "msg", "status")
                .map(json::path)
                .map(value -> Notice.plain(value.isTextual() ? value.asText() : value.toString()))
                .toList());
    boolean flagged =
        Stream.of("error", "errors").anyMatch(key -> json.hasNonNull(key) && isSet(json.get(key)))
            || Stream.of("success", "ok").anyMatch(key -> json.path(key).asText().equals("false"))
            || Stream.of("status", "code", "statusCode", "status_code")
                .anyMatch(key -> BAD_STATUS.matcher(json.path(key).asText()).matches())
            || json.path("url").asText().contains("captcha");
    return known == null && flagged ? new ErrorPage("error", false) : known;
  }

  private static boolean isSet(JsonNode value) {
    return value.isContainerNode()
        ? value.valueStream().anyMatch(ErrorPage::isSet)
        : !value.asText().matches("(?i)|0|false|null|none|ok|success");
  }

  private static @Nullable ErrorPage among(List<String> lines) {
    return Stream.of(ABSENCE, TROUBLE)
        .flatMap(
            words ->
                lines.stream()
                    .map(words::matcher)
                    .filter(Matcher::find)
                    .map(found -> new ErrorPage(found.group().strip(), words.equals(ABSENCE))))
        .findFirst()
        .orElse(null);
  }
}
