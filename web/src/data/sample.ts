// Made-up flats, with the units and the gap that real spreadsheets have.
const ROWS = `Name,Rent,Area (m2),Commute (min),Balcony,District
Canal loft,"$1,850",64,12,yes,Centre
Market studio,"$1,120",28,8,no,Centre
Tower one-bed,"$1,640",47,10,yes,Centre
Old town attic,"$1,290",39,15,no,Centre
Dockside duplex,"$2,100",92,22,yes,Harbour
Ferry view,"$1,480",58,27,yes,Harbour
Warehouse flat,"$1,350",71,N/A,no,Harbour
Pier studio,$940,31,25,no,Harbour
Orchard cottage,"$1,400",96,48,no,Hills
Ridge terrace,"$1,190",74,41,yes,Hills
Garden room,$720,26,38,no,Hills
Park corner,"$1,050",52,34,yes,Hills
`;

export function sampleFile(): File {
  return new File([ROWS], "flats.csv", { type: "text/csv" });
}
