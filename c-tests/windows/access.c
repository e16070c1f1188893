// Apart from the tests, because windows.h takes names that the suite uses.
#include "windows/access.h"

#include <aclapi.h>
#include <sddl.h>

#include "harness/check.h"

static PSECURITY_DESCRIPTOR describe(const char *path, ACL **list) {
    PSECURITY_DESCRIPTOR descriptor;
    CHECK(!GetNamedSecurityInfoA(path, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL, NULL, list, NULL, &descriptor));
    return descriptor;
}

void allow_everyone(const char *path, Rights rights) {
    PSID everyone;
    ACL *before, *after;
    CHECK(ConvertStringSidToSidA("S-1-1-0", &everyone));
    EXPLICIT_ACCESSA entry = {
        .grfAccessPermissions = FILE_GENERIC_READ | (rights == READ_AND_WRITE ? FILE_GENERIC_WRITE : 0),
        .grfAccessMode = GRANT_ACCESS,
        .grfInheritance = SUB_CONTAINERS_AND_OBJECTS_INHERIT,
        .Trustee = {.TrusteeForm = TRUSTEE_IS_SID, .ptstrName = everyone}};
    describe(path, &before);
    CHECK(!SetEntriesInAclA(1, &entry, before, &after));
    CHECK(!SetNamedSecurityInfoA((char *)path, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL, NULL, after, NULL));
}

bool admits_everyone(const char *path) {
    char *text;
    ACL *list;
    CHECK(ConvertSecurityDescriptorToStringSecurityDescriptorA(describe(path, &list), SDDL_REVISION_1,
                                                               DACL_SECURITY_INFORMATION, &text, NULL));
    return strstr(text, ";WD)");
}
