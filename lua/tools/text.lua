---Text for terminals.
local text = {}

local WIDTH = 80

---@param value string
---@return integer # In characters.
function text.width(value) return utf8.len(value) or #value end

---@param value number
---@param decimals integer
---@return string # Never "-0.0".
function text.fixed(value, decimals)
  return (("%." .. decimals .. "f"):format(value):gsub("^%-([0.]*)$", "%1"))
end

---@param value number
---@return string # As short as it can be written.
function text.number(value)
  if math.abs(value) == math.huge then return value > 0 and "math.huge" or "-math.huge" end
  local short = ("%.6g"):format(value + 0.0):gsub("e%+?(%-?)0?", "e%1")
  return tonumber(short) == value and short or ("%.14g"):format(value)
end

---@param count integer
---@param noun string
---@return string
function text.count(count, noun) return ("%d %s%s"):format(count, noun, count == 1 and "" or "s") end

---@param value string
---@param width integer
---@return string[]
function text.wrap(value, width)
  local lines = {}
  for word in value:gmatch "%S+" do
    if #lines > 0 and text.width(lines[#lines]) + 1 + text.width(word) <= width then
      lines[#lines] = lines[#lines] .. " " .. word
    else
      lines[#lines + 1] = word
    end
  end
  return lines
end

---@param lines string[]
---@param indent string
---@param value string?
---@param firstIndent? string
function text.addWrapped(lines, indent, value, firstIndent)
  for index, line in ipairs(text.wrap(value or "", WIDTH - #indent)) do
    lines[#lines + 1] = (index == 1 and firstIndent or indent) .. line
  end
end

---Lines up the cells of each column.
---@param rows string[][]
---@param rightAligned? integer How many of the first columns are numbers.
---@param leftAligned? integer How many of those, at the start, are names after all.
---@return string[]
function text.columns(rows, rightAligned, leftAligned)
  local widths, lines = {}, {}
  for _, row in ipairs(rows) do
    for column, cell in ipairs(row) do widths[column] = math.max(widths[column] or 0, text.width(cell)) end
  end
  for index, row in ipairs(rows) do
    local cells = {}
    for column, cell in ipairs(row) do
      local padding = (" "):rep(widths[column] - text.width(cell))
      local isNumber = column <= (rightAligned or 0) and column > (leftAligned or 0)
      cells[column] = isNumber and padding .. cell or cell .. padding
    end
    lines[index] = ("  " .. table.concat(cells, "  ")):gsub(" +$", "")
  end
  return lines
end

---@param a string
---@param b string
---@return integer # How many letters must be added, dropped, replaced or swapped with the next.
function text.editDistance(a, b)
  local rows = {}
  for i = 0, #a do
    local row, above = { [0] = i }, rows[i - 1]
    for j = 1, #b do
      row[j] = i == 0 and j
        or math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + (a:byte(i) == b:byte(j) and 0 or 1))
      if i > 1 and j > 1 and a:byte(i) == b:byte(j - 1) and a:byte(i - 1) == b:byte(j) then
        row[j] = math.min(row[j], rows[i - 2][j - 2] + 1)
      end
    end
    rows[i] = row
  end
  return rows[#a][#b]
end

---@param name string
---@param names string[]
---@return string? # Such as "; did you mean 'rocket'?".
function text.suggest(name, names)
  local best, least = nil, math.max(2, #name // 3) + 1
  for _, candidate in ipairs(names) do
    local isPart = #name > 2 and candidate:lower():find(name:lower(), 1, true)
    local distance =
      math.min(text.editDistance(name:lower():sub(1, 100), candidate:lower()), isPart and 2 or least)
    if distance < least then best, least = candidate, distance end
  end
  return best and ("; did you mean '%s'?"):format(best)
end

return text
