package dev.weir.page.browser.traffic;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.page.browser.devtools.Network.Purpose;
import dev.weir.url.CanonicalUrl;
import dev.weir.url.Url;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells the requests that a page depends on from those of its trackers and advertisements. It goes
 * by what {@code requests.js} has seen: whether a script waits for the answer, and which script has
 * asked. A request of which nothing is known, such as a worker's, counts as awaited. For the tab's
 * thread alone.
 */
public final class Dependencies {
  /** Apps ask these who is logged in, and a 401 is the usual answer for a visitor. */
  private static final Pattern WHO_AM_I =
      Pattern.compile(
          "(?i).*/(account|auth|auth/\\w+|current[-_]?user|me|profile|refresh|session|user|userinfo|whoami)(\\.json|/)?");

  private static final Pattern PAGED =
      Pattern.compile("(?i)[/?&](offset|page|paged|skip|start)[/=](\\d{1,18})");

  private static final Pattern DIGITS = Pattern.compile("\\d+(?=/?$)");

  /** How far a chain of scripts that load each other is followed. */
  private static final int LONGEST_CHAIN = 8;

  private static final int MOST_USES = 5000;

  private final Visit visit;
  private final Map<Url, Use> uses = new HashMap<>();

  /** For each script and WebSocket, the script that has asked for it. */
  private final Map<Url, Url> initiators = new HashMap<>();

  /** The endpoints that have given data, less a page number at their end. */
  private final Set<String> sources = new HashSet<>();

  /** For each list, the highest page that has given data. */
  private final Map<String, Long> lastPages = new HashMap<>();

  private String site;

  /**
   * What the page does with a URL.
   *
   * @param heard a script waits for its answer
   * @param async it is a script that the page has marked {@code async}, and no JSONP
   * @param callers the scripts that were on the stack when it was asked for
   */
  private record Use(boolean heard, boolean async, List<Url> callers) {}

  /** A numbered page of a list. The list is named by its request, less the number. */
  private record ListPage(String list, long number) {
    static @Nullable ListPage of(PageRequest request) {
      Matcher paged = PAGED.matcher(request.identity);
      if (!paged.find()) {
        return null;
      }
      long number = Long.parseLong(paged.group(2));
      return new ListPage(paged.replaceFirst(""), number);
    }
  }

  Dependencies(Visit visit) {
    this.visit = visit;
    site = CanonicalUrl.domain(visit.url());
  }

  /** Takes in one entry of {@code requests.js}. */
  void report(Url url, JsonNode use) {
    if (uses.size() < MOST_USES || uses.containsKey(url)) {
      List<Url> callers =
          use.path("callers")
              .valueStream()
              .map(caller -> Url.parse(caller.asText()))
              .filter(Objects::nonNull)
              .toList();
      uses.put(url, new Use(use.path("heard").asBoolean(), use.path("async").asBoolean(), callers));
    }
  }

  void initiated(@Nullable Url url, @Nullable Url script) {
    if (url != null && script != null && initiators.size() < MOST_USES) {
      initiators.putIfAbsent(url.withoutFragment(), script);
    }
  }

  void gaveData(PageRequest request) {
    sources.add(source(request));
    ListPage page = ListPage.of(request);
    if (page != null) {
      lastPages.merge(page.list(), page.number(), Math::max);
    }
  }

  /** Another document takes the page's place. */
  void replacedBy(Url document) {
    site = CanonicalUrl.domain(document);
  }

  /** Whether it is for the page's own site, or for more from where the page has got data. */
  public boolean isOwn(PageRequest request) {
    return isOwn(request.ask.url()) || isOwn(request.asked) || continuesData(request);
  }

  public boolean continuesData(PageRequest request) {
    return sources.contains(source(request));
  }

  /** How likely the request is to change the answer, by all that is known now. */
  public Relevance of(PageRequest request) {
    Relevance relevance = byUse(request);
    if (relevance != Relevance.AWAITED) {
      return relevance;
    } else if (isPastTheEnd(request)) {
      return Relevance.SLIGHT;
    }
    boolean isVisitor =
        request.failedWith(401, 403)
            && !visit.loggedIn()
            && WHO_AM_I.matcher(request.endpoint()).matches();
    // Equal answers may be chance, so the failure of a request that is new still counts.
    boolean isPoll = request.isPoll && (request.isRepeat || request.failure == null);
    return isVisitor || isPoll || request.isStale ? Relevance.UNKNOWN : relevance;
  }

  /** Its relevance as long as it is neither a poll nor has an answer that explains itself. */
  Relevance byUse(PageRequest request) {
    Purpose purpose = request.purpose();
    if (purpose == Purpose.PAGE || visit.query().readsResponse(request.ask.url())) {
      return Relevance.AWAITED;
    } else if (purpose == Purpose.STYLE || purpose == Purpose.EXTRA || isTracker(request.asked)) {
      return Relevance.NONE;
    } else if (purpose == Purpose.FRAME) {
      return visit.render().frames()
          ? Relevance.AWAITED
          : isOwn(request) ? Relevance.UNKNOWN : Relevance.SLIGHT;
    }
    Use use = uses.get(request.asked);
    if (purpose == Purpose.DATA && use != null && !use.heard()) {
      // A page may ask for its data early, and look at the answer only later.
      boolean mayBeEarly = isOwn(request.asked) && request.ask.request().method().equals("GET");
      return !mayBeEarly
          ? Relevance.NONE
          : request.wasRefused() ? Relevance.SLIGHT : Relevance.AWAITED;
    } else if (request.isInFrame && !request.ask.from().stream().allMatch(this::isOwn)) {
      // To a frame that is read, its own site is what the page's is to the page.
      String domain = CanonicalUrl.domain(request.asked);
      boolean isNeeded =
          (use != null && use.heard())
              || request.ask.from().stream()
                  .anyMatch(from -> CanonicalUrl.domain(from).equals(domain));
      return visit.render().frames() && isNeeded ? Relevance.AWAITED : Relevance.SLIGHT;
    } else if (isOwn(request.ask.url()) || isOwn(request.asked)) {
      return Relevance.AWAITED;
    } else if (isThirdParty(request.asked, LONGEST_CHAIN)) {
      return Relevance.SLIGHT;
    }
    boolean awaited = use == null ? !request.isInFrame : use.heard() && !use.async();
    return awaited ? Relevance.AWAITED : Relevance.UNKNOWN;
  }

  /** Whether it is another site's script that nobody waits for, or has been asked for by one. */
  private boolean isThirdParty(Url url, int links) {
    if (isOwn(url) || links == 0) {
      return false;
    }
    Use use = uses.get(url);
    Url initiator = initiators.get(url);
    if (isTracker(url)
        || (use != null && use.async() && !use.heard())
        || (initiator != null && isThirdParty(initiator, links - 1))) {
      return true;
    }
    return links == LONGEST_CHAIN
        && use != null
        && !use.callers().isEmpty()
        && use.callers().stream().allMatch(caller -> isThirdParty(caller, links - 1));
  }

  /** Many lists end with a 404 for the page after their last. One before that is a hole. */
  private boolean isPastTheEnd(PageRequest request) {
    ListPage page = request.failedWith(404, 410) ? ListPage.of(request) : null;
    return page != null
        && continuesData(request)
        && page.number() > lastPages.getOrDefault(page.list(), -1L);
  }

  private boolean isTracker(Url url) {
    return Trackers.include(url) && !isOwn(url);
  }

  private boolean isOwn(Url url) {
    return CanonicalUrl.domain(url).equals(site);
  }

  private static String source(PageRequest request) {
    String endpoint = request.endpoint();
    return PAGED.matcher(endpoint).find() ? DIGITS.matcher(endpoint).replaceAll("") : endpoint;
  }
}
