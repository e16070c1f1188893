/* clAmdBlas.version.h: the version of the interface in clAmdBlas.h.
 * SPDX-License-Identifier: Apache-2.0
 */

#define clAmdBlasVersionMajor 2
#define clAmdBlasVersionMinor 0
#define clAmdBlasVersionPatch 0
