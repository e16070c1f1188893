/* clBLAS.version.h: the version of the interface, as clblasGetVersion reports it.
 * SPDX-License-Identifier: Apache-2.0
 */

#define clblasVersionMajor 2
#define clblasVersionMinor 12
#define clblasVersionPatch 0
