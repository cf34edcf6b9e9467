package dev.weir.document.content;

import dev.weir.limit.Deadline;
import java.util.Locale;
import java.util.Set;

/**
 * Reads a role from the words in class names and ids, such as "share" in {@code postShareBar}.
 * These words are English on sites in any language.
 */
final class ClassWords {
  private static final Set<String> FURNITURE =
      Tags.setOf(
          "nav navbar navigation navheader navfooter navbox navlinks subnav topnav sidenav menu"
              + " menubar submenu breadcrumb breadcrumbs sidebar rail footer masthead banner topbar"
              + " toolbar pagination pager paging cookie cookies consent gdpr share shares sharing"
              + " sharebar social related relatedposts recommended recommendations popular trending"
              + " newsletter subscribe subscription signup promo sponsor sponsored ad ads advert"
              + " advertisement advertising popup modal skip bio tags editsection noprint"
              + " nocontent cta");

  private static final Set<String> COMMENTS = Tags.setOf("comment comments commentlist respond");

  private static final Set<String> DOUBTFUL =
      Tags.setOf(
          "copyright print rating likes vote login search teaser more next prev previous categories"
              + " actions buttons feedback");

  private static final Set<String> BYLINES =
      Tags.setOf("meta metadata author byline date dateline timestamp profile");
  private static final Set<String> CAPTIONS =
      Tags.setOf("caption credit credits gallery slideshow carousel");

  /** A name such as "has-sidebar" or "tag-social" describes the content, and names no part. */
  private static final Set<String> QUALIFIERS = Tags.setOf("has with no not without is non");

  private static final Set<String> TAXONOMIES = Tags.setOf("tag category language lang");
  private static final Set<String> WORKS = Tags.setOf("article entry post story");
  private static final Set<String> BODIES = Tags.setOf("body content text");

  private ClassWords() {}

  /** The strongest role that any of the names has. They have white space between them. */
  static Role roleOf(String names, Deadline deadline) {
    Role role = Role.NONE;
    for (int start = 0, end; start < names.length(); start = end + 1) {
      end = endOfName(names, start);
      role = stronger(role, roleOfName(names, start, end, deadline));
    }
    return role;
  }

  /** Hashes the first name without its digits, which number a post or alternate its colour. */
  static int hashOfFirst(String names) {
    int hash = 0;
    for (int i = 0; i < names.length() && names.charAt(i) > ' '; i++) {
      hash = Character.isDigit(names.charAt(i)) ? hash : hash * 31 + names.charAt(i);
    }
    return hash;
  }

  static int endOfName(String names, int start) {
    int end = start;
    while (end < names.length() && names.charAt(end) > ' ') {
      end++;
    }
    return end;
  }

  static Role stronger(Role one, Role other) {
    return strength(other) > strength(one) ? other : one;
  }

  private static int strength(Role role) {
    return switch (role) {
      case NONE -> 0;
      case DOUBTFUL, ASIDE, BYLINE, CAPTION -> 1;
      case ARTICLE -> 2;
      case ARTICLE_BODY -> 3;
      case COMMENTS -> 4;
      case FURNITURE -> 5;
      case MAIN -> 6;
    };
  }

  private static Role roleOfName(String names, int from, int to, Deadline deadline) {
    Role role = Role.NONE;
    String previous = "";
    int start = from;
    while (start < to) {
      deadline.tick();
      char first = names.charAt(start);
      if (first == '[' || first == ':') {
        // A utility class such as "pt-[var(--nav-height)]" spells out a style.
        return Role.NONE;
      }
      if (!Character.isLetter(first)) {
        start++;
        continue;
      }
      int end = endOfWord(names, start, to);
      String word = names.substring(start, end).toLowerCase(Locale.ROOT);
      if (QUALIFIERS.contains(word) || (start == from && TAXONOMIES.contains(word))) {
        break;
      } else if (COMMENTS.contains(word)) {
        role = stronger(role, Role.COMMENTS);
      } else if (FURNITURE.contains(word)) {
        role = stronger(role, Role.FURNITURE);
      } else if (DOUBTFUL.contains(word)) {
        role = stronger(role, Role.DOUBTFUL);
      } else if (BYLINES.contains(word)) {
        role = stronger(role, Role.BYLINE);
      } else if (CAPTIONS.contains(word)) {
        role = stronger(role, Role.CAPTION);
      } else if (end == to && WORKS.contains(previous) && BODIES.contains(word)) {
        role = stronger(role, Role.ARTICLE_BODY);
      }
      previous = word;
      start = end;
    }
    return role;
  }

  /** A word ends at anything but a letter, and before a capital that follows a small letter. */
  private static int endOfWord(String names, int start, int limit) {
    int end = start + 1;
    while (end < limit
        && Character.isLetter(names.charAt(end))
        && !(Character.isUpperCase(names.charAt(end))
            && Character.isLowerCase(names.charAt(end - 1)))) {
      end++;
    }
    return end;
  }
}
