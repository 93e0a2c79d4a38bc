#pragma once

typedef unsigned short level;
