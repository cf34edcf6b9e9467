Weir bundles these libraries in lib/. Each line gives a library's Maven coordinates, the licences
that its authors declare for it, and its home page, which leads to its source code. Notices and
licence texts that come with a library are inside its jar.

<#list dependencyMap as entry>
<#assign library = entry.getKey()/>
${library.groupId}:${library.artifactId}:${library.version} | ${entry.getValue()?join("; ")} | ${library.url!"no home page given"}
</#list>
