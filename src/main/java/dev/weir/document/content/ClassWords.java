package dev.weir.document.content;

import dev.weir.document.content.Roles.Role;
import dev.weir.limit.Deadline;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Reads a role from the words in class names and ids, such as "share" in {@code postShareBar}.
 * These words are English on sites in any language.
 */
final class ClassWords {
  private static final Map<String, Role> ROLES =
      byWord(
          Map.of(
              Role.BOILERPLATE,
              "nav navbar navigation navheader navfooter navbox navlinks subnav topnav sidenav menu"
                  + " menubar submenu breadcrumb breadcrumbs sidebar rail footer masthead banner topbar"
                  + " toolbar pagination pager paging cookie cookies consent gdpr share shares sharing"
                  + " sharebar social related relatedposts recommended recommendations popular trending"
                  + " newsletter subscribe subscription signup promo sponsor sponsored ad ads advert"
                  + " advertisement advertising popup modal skip bio tags editsection noprint"
                  + " nocontent cta",
              Role.COMMENTS,
              "comment comments commentlist respond",
              Role.DOUBTFUL,
              "copyright print rating likes vote login search teaser more next prev previous categories"
                  + " actions buttons feedback",
              Role.BYLINE,
              "meta metadata author byline date dateline timestamp profile",
              Role.CAPTION,
              "caption credit credits gallery slideshow carousel"));

  /** A name such as "has-sidebar" or "tag-social" describes the content, and names no part. */
  private static final Set<String> QUALIFIERS = TagSets.setOf("has with no not without is non");

  private static final Set<String> TAXONOMIES = TagSets.setOf("tag category language lang");
  private static final Set<String> WORKS = TagSets.setOf("article entry post story");
  private static final Set<String> BODIES = TagSets.setOf("body content text");

  private ClassWords() {}

  private static Map<String, Role> byWord(Map<Role, String> lists) {
    Map<String, Role> roles = new HashMap<>();
    lists.forEach((role, words) -> TagSets.setOf(words).forEach(word -> roles.put(word, role)));
    return roles;
  }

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
    return other.strength > one.strength ? other : one;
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
      }
      boolean namesBody = end == to && WORKS.contains(previous) && BODIES.contains(word);
      role = stronger(role, ROLES.getOrDefault(word, namesBody ? Role.ARTICLE_BODY : Role.NONE));
      previous = word;
      start = end;
    }
    return role;
  }

  /** A word ends at anything but a letter, and before a capital that follows a small letter. */
  static int endOfWord(String names, int start, int limit) {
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
